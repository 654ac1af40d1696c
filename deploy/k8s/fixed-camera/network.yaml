# Private addresses, on the usual ports of RTSP and HTTP cameras. Narrow it to your camera.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: camera }
spec:
  podSelector:
    matchLabels: { app: edge }
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock: { cidr: 10.0.0.0/8 }
        - ipBlock: { cidr: 172.16.0.0/12 }
        - ipBlock: { cidr: 192.168.0.0/16 }
      ports: [port: 80, port: 322, port: 443, port: 554, port: 8080, port: 8554]
