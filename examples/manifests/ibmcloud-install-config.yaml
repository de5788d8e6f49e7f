# A cluster with a resource group and a VPC of its own. example.com must be a zone of the account's
# Internet Services.
apiVersion: v1
baseDomain: example.com
metadata:
  name: mill
credentialsMode: Manual
publish: External
compute:
- name: worker
  replicas: 2
  platform:
    ibmcloud:
      zones: [eu-de-1, eu-de-2]
platform:
  ibmcloud:
    region: eu-de
    defaultMachinePlatform:
      type: bx2-4x16
      bootVolume:
        sizeGiB: 120
