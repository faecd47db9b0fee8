# Build in the unpacked archive: docker build -t sluice .
# The engine's native library needs glibc, so an Alpine image will not do.
FROM eclipse-temurin:17-jre

RUN useradd --system --uid 10001 sluice && install -d -o sluice -m 700 /var/lib/sluice
COPY . /opt/sluice

# Beyond loopback the gateway starts only with a certificate, or with SLUICE_BEHIND_TLS_PROXY=true.
ENV PATH=/opt/sluice/bin:$PATH \
    SLUICE_DATA=/var/lib/sluice \
    SLUICE_HOST=0.0.0.0 \
    SLUICE_LOG_LEVEL=info \
    SLUICE_LOG_FORMAT=json

USER 10001
WORKDIR /var/lib/sluice
VOLUME /var/lib/sluice
EXPOSE 8765
ENTRYPOINT ["sluice"]
CMD ["serve"]
