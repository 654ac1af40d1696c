apiVersion: apps/v1
kind: Deployment
metadata: { name: speech }
spec:
  replicas: 2
  selector:
    matchLabels: { app: speech }
  template:
    metadata:
      labels: { app: speech }
    spec:
      containers:
        - name: service
          image: localhost/signwire/speech
          resources:
            requests: { cpu: 50m, memory: 320Mi }
            limits: { memory: 1Gi }
      volumes:
        - name: keys
          secret:
            secretName: keys
            defaultMode: 0440
            items:
              - { key: broker.key, path: broker.key }
              - { key: client.key_secret, path: client.key_secret }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: speech }
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: speech }
