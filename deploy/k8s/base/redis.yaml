apiVersion: apps/v1
kind: Deployment
metadata: { name: redis }
spec:
  replicas: 1
  strategy: { type: Recreate }  # The append-only file has one writer.
  selector:
    matchLabels: { app: redis }
  template:
    metadata:
      labels: { app: redis }
    spec:
      containers:
        - name: redis
          image: localhost/signwire/redis
          ports: [{ name: redis, containerPort: 6379 }]
          livenessProbe:
            tcpSocket: { port: redis }
          # The port is open while Redis still reads its file, but it does not answer PONG.
          readinessProbe:
            exec:
              command:
                - sh
                - -c
                - REDISCLI_AUTH=$(cat /keys/redis-password) redis-cli ping | grep -qx PONG
            periodSeconds: 2
          resources:
            requests: { cpu: 50m, memory: 32Mi }
            limits: { memory: 640Mi }  # Rewriting the file can double its 256 MB.
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: keys, mountPath: /keys, readOnly: true }
            - { name: redis, mountPath: /data }
      volumes:
        - name: keys
          secret:
            secretName: keys
            defaultMode: 0440
            items: [{ key: redis-password, path: redis-password }]
        - name: redis
          persistentVolumeClaim: { claimName: redis }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: redis }
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 2Gi }
---
apiVersion: v1
kind: Service
metadata: { name: redis }
spec:
  selector: { app: redis }
  ports: [{ name: redis, port: 6379 }]
