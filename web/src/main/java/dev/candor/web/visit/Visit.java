package dev.candor.web.visit;

import dev.candor.model.access.CallerView;
import dev.candor.model.api.JobView;
import dev.candor.model.text.Words;
import dev.candor.server.access.Caller;
import dev.candor.server.access.Secrets;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.InnerApi;
import dev.candor.web.render.Templates;
import dev.candor.web.words.Link;
import io.javalin.http.Context;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One request for a page, by somebody who has logged in. */
public final class Visit {
  public static final String HTML = "text/html";

  /** Nothing that a browser could read as another host's address. */
  private static final Pattern OWN_ADDRESS = Pattern.compile("/(?:[a-z][!-\\[\\]-~]*|\\?[!-~]*)?");

  private final Context context;
  private final Caller caller;
  private final String guard;
  private final Api api;

  /** The guard is what each of the session's forms must send back; empty without a session. */
  public Visit(Context context, InnerApi inner, Caller caller, String guard) {
    this.context = context;
    this.caller = caller;
    this.guard = guard;
    this.api = new Api(inner, context, caller);
  }

  public Api api() {
    return api;
  }

  public Caller caller() {
    return caller;
  }

  public String guard() {
    return guard;
  }

  /** Whether to offer the job's output and remedies. It is the API that decides. */
  public boolean owns(JobView job) {
    return caller.owns(job.user());
  }

  /** Whether to offer its controls, which an admin of its queue has too. */
  public boolean controls(JobView job) {
    return owns(job)
        || api.get("/v1/whoami", "", Link.to(""), CallerView.class)
            .administers()
            .contains(job.queue());
  }

  /** From the query; null if it is empty. */
  public @Nullable String parameter(String name) {
    return present(context.queryParam(name));
  }

  /** The same, or else the first of the choices. */
  public String choice(String name, List<String> choices) {
    String given = Objects.requireNonNullElse(parameter(name), choices.getFirst());
    if (!choices.contains(given)) {
      throw new ApiFailure(
          400,
          "%s: unknown value %s; %s"
              .formatted(name, Words.quote(given), Words.suggest(given, choices)));
    }
    return given;
  }

  /** From the form; null if it is empty. */
  public @Nullable String field(String name) {
    return present(context.formParam(name));
  }

  public List<String> fields(String name) {
    return context.formParams(name);
  }

  private static @Nullable String present(@Nullable String value) {
    return value == null || value.isBlank() ? null : value.strip();
  }

  /** A query of those of the visitor's parameters that have these names. */
  public Link passing(String... names) {
    Link query = Link.to("");
    for (String name : names) {
      query = query.with(name, parameter(name));
    }
    return query;
  }

  /** This page's address. */
  public Link here() {
    return passing(context.queryParamMap().keySet().toArray(String[]::new)).at(context.path());
  }

  /** This page with one filter changed, from the start of its list. */
  public String with(String name, @Nullable String value) {
    return here().with("cursor", null).with(name, value).toString();
  }

  /** The same for forms that do the same. */
  public static String formId(String meaning) {
    return "form-" + Secrets.hash(meaning).substring(0, 12);
  }

  public void show(String template, Object page) {
    send(context, HTML, Templates.fill(template, Map.of("visit", this, "page", page)));
  }

  /** Sends the browser back to the page that the form was on. */
  public void goBack(String otherwise) {
    goTo(back(context, otherwise));
  }

  public void goTo(String address) {
    redirect(context, address);
  }

  public static void redirect(Context context, String address) {
    context.status(303).header("Location", address);
  }

  public static String address(Context context) {
    return context.path() + (context.queryString() == null ? "" : "?" + context.queryString());
  }

  /** Where the form says that it came from, if that is here. */
  public static String back(Context context, String otherwise) {
    return own(context.formParam("back"), otherwise);
  }

  public static String own(@Nullable String given, String otherwise) {
    return given != null && OWN_ADDRESS.matcher(given).matches() ? given : otherwise;
  }

  public static void send(Context context, String mediaType, String text) {
    Call.send(
        context,
        context.statusCode(),
        mediaType + "; charset=utf-8",
        text.getBytes(StandardCharsets.UTF_8));
  }
}
