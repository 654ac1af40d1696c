apiVersion: apps/v1
kind: Deployment
metadata: { name: classifier }
spec:
  selector:
    matchLabels: { app: classifier }
  template:
    metadata:
      labels: { app: classifier }
    spec:
      containers:
        - name: service
          image: localhost/signwire/classifier
          resources:
            requests: { cpu: 200m, memory: 128Mi }
            limits: { memory: 512Mi }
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
metadata: { name: classifier }
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: classifier }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: classifier }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: classifier }
  minReplicas: 2
  maxReplicas: 20
  metrics:
    # A replica can use one core at most, so the target is a share of that and not of its request.
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: 500m }
