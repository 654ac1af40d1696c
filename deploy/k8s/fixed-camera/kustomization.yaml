# One edge pod, which also reads a network camera. The camera's URL may hold a password, so it is
# the SIGNWIRE_SOURCE of a Secret named `camera`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: signwire

resources:
  - ../base
  - network.yaml

patches:
  - path: edge.yaml
