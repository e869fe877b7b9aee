# An image of the archive, which must be in the build's folder. From a checkout:
#
#   mvn --projects dist --also-make -DskipTests package
#   docker build --tag candor --file deploy/Dockerfile dist/target
ARG BASE=docker.io/library/eclipse-temurin:25
FROM ${BASE}

ADD candor-*.tar.gz /opt/
RUN mv /opt/candor-* /opt/candor \
 && ln -s /opt/candor/bin/candor /usr/local/bin/candor \
 && useradd --uid 7420 --user-group --no-create-home candor \
 && install -d -o candor -g candor /var/lib/candor

# The default data folders are then beneath /var/lib/candor, where commands find the admin token.
ENV XDG_DATA_HOME=/var/lib
VOLUME /var/lib/candor
USER 7420:7420
EXPOSE 7420
ENTRYPOINT ["candor"]
CMD ["--help"]
