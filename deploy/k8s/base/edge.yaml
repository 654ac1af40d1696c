# The services that see pixels. They share one pod, and pass frames through its memory.
apiVersion: apps/v1
kind: Deployment
metadata: { name: edge }
spec:
  replicas: 2
  selector:
    matchLabels: { app: edge }
  template:
    metadata:
      labels: { app: edge }
    spec:
      containers:
        - name: gateway
          image: localhost/signwire/gateway
          envFrom: &settings [configMapRef: { name: settings }]
          ports:
            - { name: page, containerPort: 7473 }
            - { name: metrics, containerPort: 9100 }
          startupProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            timeoutSeconds: 3
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 2
          resources:
            requests: { cpu: 150m, memory: 128Mi }
            limits: { memory: 1Gi }
          lifecycle: &lingers
            preStop: { sleep: { seconds: 5 } }  # Until the Ingress has stopped sending to the pod.
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: gateway-keys, mountPath: /keys, readOnly: true }
            - { name: frames, mountPath: /frames }
            - { name: tmp, mountPath: /tmp }

        - name: landmarks
          image: localhost/signwire/landmarks
          envFrom: *settings
          env: [{ name: SIGNWIRE_MONITOR, value: "0.0.0.0:9101" }]
          ports: [{ name: metrics-hands, containerPort: 9101 }]
          startupProbe:
            httpGet: { path: /healthz, port: metrics-hands }
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: { path: /healthz, port: metrics-hands }
            timeoutSeconds: 3
          readinessProbe:
            httpGet: { path: /readyz, port: metrics-hands }
            periodSeconds: 2
          resources:
            requests: { cpu: 500m, memory: 288Mi }
            limits: { memory: 1Gi }
          lifecycle: *lingers
          securityContext: *confined
          volumeMounts: &mounts
            - { name: keys, mountPath: /keys, readOnly: true }
            - { name: frames, mountPath: /frames }
            - { name: tmp, mountPath: /tmp }

        - name: censor
          image: localhost/signwire/censor
          envFrom: *settings
          env: [{ name: SIGNWIRE_MONITOR, value: "0.0.0.0:9102" }]
          ports: [{ name: metrics-censor, containerPort: 9102 }]
          startupProbe:
            httpGet: { path: /healthz, port: metrics-censor }
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: { path: /healthz, port: metrics-censor }
            timeoutSeconds: 3
          readinessProbe:
            httpGet: { path: /readyz, port: metrics-censor }
            periodSeconds: 2
          resources:
            requests: { cpu: 100m, memory: 160Mi }
            limits: { memory: 1Gi }
          lifecycle: *lingers
          securityContext: *confined
          volumeMounts: *mounts

      volumes:
        - { name: frames, emptyDir: { medium: Memory } }
        - { name: tmp, emptyDir: { sizeLimit: 256Mi } }
        - name: keys
          secret:
            secretName: keys
            defaultMode: 0440
            items:
              - { key: broker.key, path: broker.key }
              - { key: client.key_secret, path: client.key_secret }
        - name: gateway-keys
          secret:
            secretName: keys
            defaultMode: 0440
            items:
              - { key: broker.key, path: broker.key }
              - { key: client.key_secret, path: client.key_secret }
              - { key: redis-password, path: redis-password }
              - { key: token, path: token }
---
apiVersion: v1
kind: Service
metadata: { name: edge }
spec:
  selector: { app: edge }
  ports: [{ name: page, port: 80, targetPort: page }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: edge }
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: edge }
