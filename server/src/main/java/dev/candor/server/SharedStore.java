package dev.candor.server;

import dev.candor.store.database.PostgresAddress;
import java.net.URI;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A database that several servers may use.
 *
 * @param advertised where the others reach this one; null for the address that it listens on
 * @param trust what it trusts in passing requests to a leader; null for Java's authorities
 */
public record SharedStore(
    PostgresAddress database, @Nullable URI advertised, @Nullable SSLContext trust) {}
