package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A visitor with no browser, who shows this cookie if it is not null, and follows no redirect. */
record Guest(URI site, String cookie) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static Guest loggedIn(URI site, String token) {
    Guest stranger = new Guest(site, null);
    return stranger.holding(stranger.send("POST", "/login", "token=" + escape(token)));
  }

  Guest holding(HttpResponse<String> login) {
    assertThat(login.statusCode()).as(login.body()).isEqualTo(303);
    return new Guest(site, header(login, "Set-Cookie").split(";", -1)[0]);
  }

  HttpResponse<String> get(String path, String... headers) {
    return send("GET", path, "", headers);
  }

  /** A page that must be there. */
  String html(String path) {
    HttpResponse<String> answer = get(path);
    assertThat(answer.statusCode()).as(path + ": " + answer.body()).isEqualTo(200);
    return answer.body();
  }

  /** What a reader sees of it. */
  String text(String path) {
    return html(path).replaceAll("<[^>]*>", " ").replaceAll("\\s+", " ");
  }

  /** Sends a form as one of the pages would. */
  HttpResponse<String> submit(String path, String fields, String... headers) {
    return send(
        "POST",
        path,
        "guard=" + find("name=\"guard\" value=\"(\\w+)\"", html("/jobs")) + "&" + fields,
        headers);
  }

  HttpResponse<String> send(String method, String path, String form, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(site.resolve(path))
            .method(method, HttpRequest.BodyPublishers.ofString(form))
            .header("Accept", "text/html")
            .header("Content-Type", "application/x-www-form-urlencoded");
    if (cookie != null) {
      request.header("Cookie", cookie);
    }
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  static String header(HttpResponse<String> answer, String name) {
    return answer.headers().firstValue(name).orElse("");
  }

  static String find(String pattern, String html) {
    Matcher match = Pattern.compile(pattern).matcher(html);
    assertThat(match.find()).as(pattern + " in " + html).isTrue();
    return match.group(1).replace("&amp;", "&");
  }

  static String escape(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }
}
