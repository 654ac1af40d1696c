# It needs two Secrets, `keys` and `tls`: see docs/deploying.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: signwire

resources:
  - namespace.yaml
  - broker.yaml
  - edge.yaml
  - classifier.yaml
  - assembler.yaml
  - speech.yaml
  - redis.yaml
  - ingress.yaml
  - network.yaml

configMapGenerator:
  - name: settings
    literals:
      - SIGNWIRE_BUS=tcp://broker:7470
      - SIGNWIRE_REDIS=redis://redis:6379
      - SIGNWIRE_SOURCE=browser

patches:
  - path: pod.yaml
    target: { kind: Deployment }
  - path: container.yaml
    target: { kind: Deployment, name: broker|classifier|assembler|speech }
