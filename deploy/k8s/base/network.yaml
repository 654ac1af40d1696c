# Nothing gets in or out but what is listed. Another namespace is let in by a label on it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: every-pod }
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [namespaceSelector: { matchLabels: { signwire/monitoring: "true" } }]
      ports: [{ port: 9100, endPort: 9103 }]
  egress:
    - to: [namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: kube-system } }]
      ports: [{ port: 53, protocol: UDP }, { port: 53 }]
    # The policies below say which pods may be reached, and by whom.
    - to: [podSelector: {}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: broker }
spec:
  podSelector:
    matchLabels: { app: broker }
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app, operator: In, values: [edge, classifier, assembler, speech] }
      ports: [{ port: 7470, endPort: 7472 }]
    - from: [namespaceSelector: { matchLabels: { signwire/subscriber: "true" } }]
      ports: [port: 7470]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: redis }
spec:
  podSelector:
    matchLabels: { app: redis }
  ingress:
    - from:
        - podSelector:
            matchExpressions: [{ key: app, operator: In, values: [edge, assembler] }]
      ports: [port: 6379]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: edge }
spec:
  podSelector:
    matchLabels: { app: edge }
  ingress:
    - from: [namespaceSelector: { matchLabels: { signwire/ingress: "true" } }]
      ports: [port: 7473]
