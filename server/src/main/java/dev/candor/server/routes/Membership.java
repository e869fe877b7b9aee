package dev.candor.server.routes;

import dev.candor.server.http.Route;
import java.net.URI;
import java.util.List;
import java.util.function.Supplier;

/** A server's part in a federation. */
public interface Membership extends AutoCloseable {
  /** Makes one, and holds nothing that needs closing before {@link #begin}. */
  interface Joining {
    /** The address is the one at which other machines reach the server, as far as it can tell. */
    Membership prepare(Services services, Supplier<URI> address);
  }

  /** What routers ask of the server, beyond its API. */
  List<Route> routes();

  /**
   * Comes after the first load, if this server leads, and before any agent or request is let in.
   */
  void begin();

  @Override
  void close();
}
