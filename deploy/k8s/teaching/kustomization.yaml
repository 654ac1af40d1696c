# Lets pages teach. The gateway writes each taught pack to a volume that every reader mounts, so the
# cluster needs a storage class that offers ReadWriteMany.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - packs.yaml

patches:
  - path: edge.yaml
  - path: reader.yaml
    target: { kind: Deployment, name: classifier|assembler }
