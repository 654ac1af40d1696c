apiVersion: apps/v1
kind: Deployment
metadata: { name: assembler }
spec:
  replicas: 2
  selector:
    matchLabels: { app: assembler }
  template:
    metadata:
      labels: { app: assembler }
    spec:
      containers:
        - name: service
          image: localhost/signwire/assembler
          resources:
            requests: { cpu: 100m, memory: 96Mi }
            limits: { memory: 512Mi }
      volumes:
        - name: keys
          secret:
            secretName: keys
            defaultMode: 0440
            items:
              - { key: broker.key, path: broker.key }
              - { key: client.key_secret, path: client.key_secret }
              - { key: redis-password, path: redis-password }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: assembler }
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: assembler }
