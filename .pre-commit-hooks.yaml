# The hook searches the repository itself. Files given by name are read strictly, so a Helm template
# or a patch among the staged files would fail.
- id: mapictl-validate
  name: mapictl validate
  description: Checks the machine manifests in the repository. It needs mapictl on the PATH.
  entry: mapictl validate .
  language: system
  files: '(?i)\.(ya?ml|json)$'
  pass_filenames: false
