package dev.candor.model.access;

import dev.candor.model.api.TokenView;
import org.jspecify.annotations.Nullable;

/**
 * A sign-in that awaits its user at the identity provider.
 *
 * @param url where they go, in any browser
 * @param code what they enter or compare there
 * @param secret the bearer token with which to ask for the outcome
 * @param intervalSeconds how long to pause between such questions
 */
public record SignInView(
    String url, String code, String secret, long intervalSeconds, long expiresInSeconds) {
  /**
   * What has come of it.
   *
   * @param token null until the user has signed in
   * @param slowDown whether the provider wants longer pauses
   */
  public record Outcome(@Nullable TokenView token, boolean slowDown) {}
}
