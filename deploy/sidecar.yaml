apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    matchLabels: { app: shop }
  template:
    metadata:
      labels: { app: shop }
    spec:
      securityContext: { runAsNonRoot: true, fsGroup: 2000 }
      volumes:
        - { name: socket, emptyDir: {} }
        - { name: cache, emptyDir: {} }
      initContainers:
        - name: keyfall
          image: registry.example.com/keyfall-agent:0.1.0
          restartPolicy: Always
          args: [agent, --data-dir, /var/lib/keyfall, --socket-group, "2000"]
          securityContext: { runAsUser: 1000 }
          env:
            - { name: KEYFALL_SOCKET, value: /run/keyfall/agent.sock }
            - name: KEYFALL_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: keyfall, key: database-url }
          startupProbe:
            exec:
              command: [keyfall, status, --started]
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 300
          volumeMounts:
            - { name: socket, mountPath: /run/keyfall }
            - { name: cache, mountPath: /var/lib/keyfall }
      containers:
        - name: shop
          image: registry.example.com/shop:1.0.0
          securityContext: { runAsUser: 1001 }
          env:
            - { name: KEYFALL_SOCKET, value: /run/keyfall/agent.sock }
          volumeMounts:
            - { name: socket, mountPath: /run/keyfall }
