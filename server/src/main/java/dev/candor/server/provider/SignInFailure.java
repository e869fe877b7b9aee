package dev.candor.server.provider;

/** Why nobody was signed in, in one sentence. */
public final class SignInFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean away;

  private SignInFailure(String sentence, boolean away) {
    super(sentence, null, false, false);
    this.away = away;
  }

  static SignInFailure refused(String sentence) {
    return new SignInFailure(sentence, false);
  }

  static SignInFailure away(String sentence) {
    return new SignInFailure(sentence, true);
  }

  /** Whether the provider gave no usable answer, so that a later try may do. */
  public boolean isAway() {
    return away;
  }
}
