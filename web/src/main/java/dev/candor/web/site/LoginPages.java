package dev.candor.web.site;

import dev.candor.model.api.Problem;
import dev.candor.model.text.Words;
import dev.candor.server.access.Caller;
import dev.candor.server.access.Secrets;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.HttpApi;
import dev.candor.server.http.InnerApi;
import dev.candor.server.http.Logins;
import dev.candor.web.render.Templates;
import dev.candor.web.visit.Visit;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Logs a browser in and out, and finds who is behind a request. */
record LoginPages(Context context, Logins logins) {
  private static final String STRANGER =
      "log in first, or send a token as \"Authorization: Bearer TOKEN\"";

  /** The attribute of a request to a server at which people can sign in. */
  private static final String HAS_PROVIDER = "candor.provider";

  static final String TO_PROVIDER = "/login/provider";
  static final String FROM_PROVIDER = "/login/return";
  private static final Duration SIGN_IN = Duration.ofMinutes(15);
  private static final Pattern SIGN_IN_COOKIE = Pattern.compile("(\\w+)\\.((?:\\p{XDigit}{2})*+)");

  LoginPages {
    context.attribute(HAS_PROVIDER, logins.signIns().provider());
  }

  /** The login page. It stands at the address that was asked for, and leads back there. */
  static String form(Context context, Problem problem) {
    boolean wanted =
        context.method().equals(HandlerType.GET) && !context.path().startsWith("/login");
    return Templates.fill(
        "login",
        Map.of(
            "provider",
            context.attribute(HAS_PROVIDER) != null,
            "complaint",
            problem.detail().equals(STRANGER) ? "" : problem.detail(),
            "back",
            wanted ? Visit.address(context) : Visit.back(context, "/")));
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

  /** The cookie ties the provider's answer to this browser, and holds the page to go back to. */
  void leaveForProvider() {
    String secret = Secrets.randomHex(24);
    URI address = logins.signIns().address(returnAddress(), secret);
    byte[] back = Visit.own(context.queryParam("back"), "/").getBytes(StandardCharsets.UTF_8);
    setCookie(signInCookie(), secret + "." + HexFormat.of().formatHex(back), SIGN_IN);
    Visit.redirect(context, address.toString());
  }

  void returnFromProvider() {
    String error = context.queryParam("error");
    if (error != null) {
      throw new ApiFailure(401, "the identity provider refused the sign-in: " + Words.quote(error));
    }
    Matcher cookie = SIGN_IN_COOKIE.matcher(Objects.toString(context.cookie(signInCookie()), ""));
    String token =
        logins
            .signIns()
            .redeem(
                returnAddress(),
                cookie.matches() ? cookie.group(1) : "",
                Objects.toString(context.queryParam("state"), ""),
                Objects.toString(context.queryParam("code"), ""));
    setCookie(cookieName(), logins.begin(token), Logins.SESSION);
    String back = new String(HexFormat.of().parseHex(cookie.group(2)), StandardCharsets.UTF_8);
    Visit.redirect(context, Visit.own(back, "/"));
  }

  private URI returnAddress() {
    try {
      return new URI(Logins.origin(context) + FROM_PROVIDER);
    } catch (URISyntaxException _) {
      throw new ApiFailure(400, "the request's host cannot be read");
    }
  }

  private String signInCookie() {
    return cookieName() + "_sign_in";
  }

  void logOut() {
    logins.end(session());
    setCookie(cookieName(), "", Duration.ZERO);
    Visit.redirect(context, "/login");
  }

  /** A browser adds a cookie by itself, but never a token, so only a session needs a guard. */
  Visit admit(InnerApi api) {
    if (context.header("Authorization") != null) {
      return new Visit(context, api, logins.holder(HttpApi.bearer(context)), "");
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
    setCookie(cookieName(), secret, Logins.SESSION);
    Visit.redirect(context, Visit.back(context, "/"));
  }

  private String session() {
    return Objects.toString(context.cookie(cookieName()), "");
  }

  /** Lax, so that an address which somebody has shared opens without a new login. */
  private void setCookie(String name, String value, Duration life) {
    context.header(
        "Set-Cookie",
        "%s=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Lax%s"
            .formatted(
                name,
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
