apiVersion: apps/v1
kind: Deployment
metadata: { name: edge }
spec:
  # Two at once would both read the camera, and say each word twice.
  replicas: 1
  strategy: { type: Recreate }
  template:
    spec:
      containers:
        # It never opens the source, and only needs to know that there is one.
        - name: gateway
          env: [{ name: SIGNWIRE_SOURCE, value: capture }]

        # It has no readiness probe, so that the page stays up when the camera is lost.
        - name: capture
          image: localhost/signwire/capture
          envFrom: [configMapRef: { name: settings }]
          env:
            - { name: SIGNWIRE_MONITOR, value: "0.0.0.0:9103" }
            - name: SIGNWIRE_SOURCE
              valueFrom:
                secretKeyRef: { name: camera, key: SIGNWIRE_SOURCE }
          ports: [{ name: metrics-capture, containerPort: 9103 }]
          startupProbe:
            httpGet: { path: /healthz, port: metrics-capture }
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: { path: /healthz, port: metrics-capture }
            timeoutSeconds: 3
          resources:
            requests: { cpu: 100m, memory: 160Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: keys, mountPath: /keys, readOnly: true }
            - { name: frames, mountPath: /frames }
            - { name: tmp, mountPath: /tmp }
