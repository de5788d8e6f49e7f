# Two nodes, each of which can power the other off. The BMCs are those of testing/labs/redfish-lab.
apiVersion: v1
baseDomain: example.com
metadata:
  name: bakery
controlPlane:
  name: master
  replicas: 2
  fencing:
    credentials:
    - hostname: node-0
      address: redfish+https://127.0.0.1:15098/redfish/v1/Systems/00000000-0000-4000-8000-000000000000
      username: fencer
      password: lab-password
    - hostname: node-1
      address: redfish+https://127.0.0.1:15098/redfish/v1/Systems/00000000-0000-4000-8000-000000000001
      username: fencer
      password: lab-password
compute:
- name: worker
  replicas: 0
platform:
  none: {}
pullSecret: '{"auths": {}}'
