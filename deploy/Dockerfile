# UNTESTED: no container engine has built this file.
# Build it from the repository's root: docker build --file deploy/Dockerfile --tag oxo .

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --profile dist

FROM debian:bookworm-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /source/target/dist/oxo /usr/local/bin/
RUN useradd --system --create-home --home-dir /var/lib/oxo oxo
USER oxo
ENV OXO_LISTEN=0.0.0.0:8080 OXO_DB=/var/lib/oxo/server.db
VOLUME /var/lib/oxo
EXPOSE 8080
ENTRYPOINT ["oxo"]
CMD ["serve"]
