# UNTESTED: no container engine has run this file.
#
# A cluster of three oxo nodes behind nginx, which listens on port 8080 of every interface. The password goes into URLs,
# so use only letters and digits in it. To start the cluster:
#   OXO_PASSWORD=… docker compose --file deploy/compose.yaml up --build
#
# For a rolling upgrade, run these two compose commands for each node. nginx must reload, because the node's IP address
# may change.
#   up --build --detach --no-deps node1
#   exec nginx nginx -s reload

name: oxo

x-node: &node
  build: { context: .., dockerfile: deploy/Dockerfile }
  environment:
    OXO_DB: postgres://oxo:${OXO_PASSWORD:?choose a password}@postgres/oxo
    OXO_NATS: nats://oxo:${OXO_PASSWORD}@nats:4222
    OXO_ADMIN_SECRET: ${OXO_ADMIN_SECRET:-}
    OXO_ACCESS_CODE: ${OXO_ACCESS_CODE:-}
    # It is safe to trust all the private ranges: the nodes publish no port, so only nginx connects to them.
    OXO_TRUST_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_started }
  restart: unless-stopped

services:
  node1: *node
  node2: *node
  node3: *node

  nginx:
    image: nginx:stable
    ports: ["8080:80"]
    volumes: ["./nginx-cluster.conf:/etc/nginx/conf.d/default.conf:ro"]
    depends_on: [node1, node2, node3]
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment: { POSTGRES_USER: oxo, POSTGRES_PASSWORD: "${OXO_PASSWORD}" }
    volumes: ["games:/var/lib/postgresql/data"]
    healthcheck: { test: pg_isready --host 127.0.0.1 --username oxo, interval: 2s, retries: 30 }
    restart: unless-stopped

  nats:
    image: nats:2.9
    command: ["--user", "oxo", "--pass", "${OXO_PASSWORD}"]
    restart: unless-stopped

volumes:
  games:
