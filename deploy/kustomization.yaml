# kubectl apply -k deploy
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - kubernetes/rollwright.yaml
  - kubernetes/redis.yaml

images:
  # Set newName to where you pushed the image.
  - name: rollwright
    newTag: 0.2.0

configMapGenerator:
  - name: rollwright-redis
    files: [redis.conf]
  # Your own rule packs, as in [packs/my-game.toml]. A change to one replaces the pods.
  - name: rollwright-packs
    files: []

secretGenerator:
  # A secret, because the URL of a Redis of your own holds its password.
  - name: rollwright-store
    literals: ["ROLLWRIGHT_STORE=redis://rollwright-redis:6379"]
