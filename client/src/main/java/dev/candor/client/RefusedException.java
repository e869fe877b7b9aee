package dev.candor.client;

import dev.candor.model.api.Problem;
import java.net.HttpURLConnection;

/** The server answered with an error. */
public final class RefusedException extends ClientException {
  private static final long serialVersionUID = 1L;

  private final transient Problem problem;

  RefusedException(Problem problem) {
    super(problem.detail(), null);
    this.problem = problem;
  }

  /** The server's own account; or, for an error page of a proxy, one that holds its status. */
  public Problem problem() {
    return problem;
  }

  @Override
  public boolean isTemporary() {
    return problem.status() >= HttpURLConnection.HTTP_BAD_GATEWAY
        && problem.status() <= HttpURLConnection.HTTP_GATEWAY_TIMEOUT;
  }
}
