package dev.candor.server;

import dev.candor.server.notices.Destinations;
import dev.candor.server.provider.Provider;
import dev.candor.server.provider.ProviderSettings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How to start a server.
 *
 * @param port 0 takes any free one
 * @param config a configuration file to apply at start
 * @param tlsCertificate a PEM file with the certificate, and then its chain
 * @param tlsKey a PEM file with its PKCS #8 key
 * @param insecure allows listening beyond loopback without TLS
 * @param adminToken replaces the one in the data folder
 * @param shared null to keep the store in the data folder
 */
public record ServerOptions(
    Path data,
    String host,
    int port,
    @Nullable Path config,
    @Nullable Path tlsCertificate,
    @Nullable Path tlsKey,
    boolean insecure,
    @Nullable String adminToken,
    @Nullable SharedStore shared,
    @Nullable ProviderSettings provider,
    Destinations notices) {
  /** With no identity provider, and nowhere to send notices. */
  public ServerOptions(
      Path data,
      String host,
      int port,
      @Nullable Path config,
      @Nullable Path tlsCertificate,
      @Nullable Path tlsKey,
      boolean insecure,
      @Nullable String adminToken,
      @Nullable SharedStore shared) {
    this(
        data,
        host,
        port,
        config,
        tlsCertificate,
        tlsKey,
        insecure,
        adminToken,
        shared,
        null,
        Destinations.NONE);
  }

  public @Nullable Provider newProvider() {
    return provider == null ? null : new Provider(provider);
  }
}
