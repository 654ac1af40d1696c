apiVersion: apps/v1
kind: Deployment
metadata: { name: broker }
spec:
  replicas: 1
  strategy: { type: Recreate }  # Two at once would split the bus.
  selector:
    matchLabels: { app: broker }
  template:
    metadata:
      labels: { app: broker }
    spec:
      containers:
        - name: service
          image: localhost/signwire/broker
          env: [{ name: SIGNWIRE_BUS, value: "tcp://0.0.0.0:7470" }]
          resources:
            requests: { cpu: 100m, memory: 64Mi }
            limits: { memory: 512Mi }
      volumes:
        # All of them, since the subscribers' names are not known here.
        - name: keys
          secret: { secretName: keys, defaultMode: 0440 }
---
apiVersion: v1
kind: Service
metadata: { name: broker }
spec:
  selector: { app: broker }
  ports:
    - { name: subscribers, port: 7470 }
    - { name: publishers, port: 7471 }
    - { name: replicas, port: 7472 }
