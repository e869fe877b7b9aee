package dev.candor.web.site;

import dev.candor.model.api.Problem;
import dev.candor.server.access.Caller;
import dev.candor.server.access.Secrets;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.InnerApi;
import dev.candor.server.http.Logins;
import dev.candor.server.routes.RequestFilter;
import dev.candor.web.render.Templates;
import dev.candor.web.visit.Visit;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;

/** Logs a browser in and out, and finds who is behind a request. */
record LoginPages(Context context, Logins logins) {
  private static final String STRANGER =
      "log in first, or send a token as \"Authorization: Bearer TOKEN\"";

  /** The login page. It stands at the address that was asked for, and leads back there. */
  static String form(Context context, Problem problem) {
    boolean wanted = context.method().equals(HandlerType.GET) && !context.path().equals("/login");
    return Templates.fill(
        "login",
        Map.of(
            "complaint", problem.detail().equals(STRANGER) ? "" : problem.detail(),
            "back", wanted ? Visit.address(context) : Visit.back(context, "/")));
  }

  /** Only a GET uses the link up, and not the HEAD of something that checks it. */
  void followLink() {
    String code = context.queryParam("code");
    if (logins.caller(session()).isPresent() && (code == null || !logins.isLink(code))) {
      Visit.redirect(context, "/"); // Such as on a second click on the link.
    } else if (code == null || !context.method().equals(HandlerType.GET)) {
      Visit.send(context, Visit.HTML, form(context, new ApiFailure(401, STRANGER).problem()));
    } else {
      enter(logins.redeem(code));
    }
  }

  void logIn() {
    refuseOtherSites();
    enter(logins.begin(Objects.toString(context.formParam("token"), "").strip()));
  }

  void logOut() {
    logins.end(session());
    setCookie("", Duration.ZERO);
    Visit.redirect(context, "/login");
  }

  /** A browser adds a cookie by itself, but never a token, so only a session needs a guard. */
  Visit admit(InnerApi api) {
    if (context.header("Authorization") != null) {
      return new Visit(context, api, logins.holder(RequestFilter.bearer(context)), "");
    }
    Caller caller = logins.caller(session()).orElseThrow(() -> new ApiFailure(401, STRANGER));
    String guard = Secrets.hash("form:" + session());
    if (!context.method().equals(HandlerType.GET) && !context.method().equals(HandlerType.HEAD)) {
      refuseOtherSites();
      byte[] given =
          Objects.toString(context.formParam("guard"), "").getBytes(StandardCharsets.UTF_8);
      if (!MessageDigest.isEqual(given, guard.getBytes(StandardCharsets.UTF_8))) {
        throw new ApiFailure(
            403, "this form is not from your present session; reload its page and try again");
      }
    }
    return new Visit(context, api, caller, guard);
  }

  /** Another port of this host counts as the same site for cookies, but not here. */
  private void refuseOtherSites() {
    String source = context.header("Sec-Fetch-Site");
    if (source != null && !source.equals("same-origin")) {
      throw new ApiFailure(403, "this form was sent from another site");
    }
  }

  private void enter(String secret) {
    setCookie(secret, Logins.SESSION);
    Visit.redirect(context, Visit.back(context, "/"));
  }

  private String session() {
    return Objects.toString(context.cookie(cookieName()), "");
  }

  /** Lax, so that an address which somebody has shared opens without a new login. */
  private void setCookie(String value, Duration life) {
    context.header(
        "Set-Cookie",
        "%s=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Lax%s"
            .formatted(
                cookieName(),
                value,
                life.toSeconds(),
                Logins.origin(context).startsWith("https:") ? "; Secure" : ""));
  }

  /**
   * Browsers share cookies among the ports of a host, on which a server and a router may both be.
   */
  private String cookieName() {
    return "candor_" + Secrets.hash(Logins.origin(context)).substring(0, 8);
  }
}
