package dev.candor.server.http;

import dev.candor.model.api.Problem;
import io.javalin.http.Context;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * The pages, which have every path that is not the API's. A server or a router looks for them on
 * its class path, when the first is asked for.
 */
public interface Website {
  /** Nobody has checked who is asking. What it throws comes to {@link #refuse}, as a problem. */
  void serve(Context context, InnerApi api, Logins logins);

  /** Tells a browser of a problem. */
  void refuse(Context context, Problem problem);

  /** The one that is to answer this request, unless the API is. */
  static Optional<Website> of(Context context) {
    // Loaded on first use, since the search opens every jar.
    final class Installed {
      static final Optional<Website> SITE =
          ServiceLoader.load(Website.class, Website.class.getClassLoader()).findFirst();
    }
    String path = context.path();
    boolean api = path.startsWith("/v1/") || ServiceRoutes.PATHS.contains(path);
    return api ? Optional.empty() : Installed.SITE;
  }
}
