package dev.candor.federation.calls;

import dev.candor.server.http.ApiFailure;

/** A cluster could not be reached, or could not serve the request at present. */
public final class NoAnswer extends ApiFailure {
  private static final long serialVersionUID = 1L;

  private final String account;
  private final boolean harmless;

  NoAnswer(String cluster, int status, String account, boolean harmless) {
    super(status, "cluster " + cluster + " " + account);
    this.account = account;
    this.harmless = harmless;
  }

  /** The message without its subject: "does not answer (…)". */
  public String account() {
    return account;
  }

  /** Whether it is certain that the cluster has done nothing, and will do nothing. */
  public boolean isHarmless() {
    return harmless;
  }
}
