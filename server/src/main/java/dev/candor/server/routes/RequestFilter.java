package dev.candor.server.routes;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.Role;
import dev.candor.model.people.Attestation;
import dev.candor.model.people.Means;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.TaskToken;
import dev.candor.model.text.Json;
import dev.candor.model.text.Names;
import dev.candor.server.access.Caller;
import dev.candor.server.access.Tokens;
import dev.candor.server.agents.AgentSocket;
import dev.candor.server.agents.Connections;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Body;
import dev.candor.server.http.Call;
import dev.candor.server.http.HttpApi;
import dev.candor.server.http.Issuer;
import dev.candor.server.http.Query;
import dev.candor.server.http.ServiceRoutes;
import dev.candor.server.http.SignIns;
import dev.candor.server.lead.Duty;
import dev.candor.server.loop.AccessCommands;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.Unavailable;
import dev.candor.server.relay.SocketRelay;
import dev.candor.server.standby.Standby;
import dev.candor.store.StoredToken;
import io.javalin.http.Context;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sees every request before routing, so that a stranger learns nothing of which routes exist. It
 * finds the caller, and whether this server answers or the leader.
 */
final class RequestFilter {
  private final Services services;
  private final boolean federated;

  /** By user, what routers last said, so that a repeat costs the loop nothing. */
  private final Map<String, String> groupsHeard = new ConcurrentHashMap<>();

  RequestFilter(Services services, boolean federated) {
    this.services = services;
    this.federated = federated;
  }

  void admit(Context context) {
    HttpApi.guard(context);
    Duty duty = services.leadership().duty();
    if (context.path().equals(ServiceRoutes.METRICS)) {
      identify(context, duty, false);
      return; // Each server's own, and most wanted when nothing else works.
    }
    Caller caller = SignIns.isOpen(context.path()) ? null : identify(context, duty, true);
    switch (duty) {
      case Duty.Serve _ -> {}
      case Duty.Refuse refusal -> throw unavailable(refusal, caller != null);
      case Duty.PassOn _ -> {
        if (caller == null) {
          pass(context, new byte[0]);
        } else {
          Body.read(context, services.intake(), caller.user(), body -> pass(context, body));
        }
        context.skipRemainingHandlers();
      }
    }
  }

  /** Only the leader knows the sessions, so a standby passes a browser on unchecked. */
  void admitToPage(Context context, Runnable serve) {
    HttpApi.guard(context);
    Body.checkForm(context);
    switch (services.leadership().duty()) {
      case Duty.Serve _ -> serve.run();
      case Duty.Refuse refusal -> throw unavailable(refusal, false);
      case Duty.PassOn _ -> pass(context, context.bodyAsBytes());
    }
    context.skipRemainingHandlers();
  }

  void admitAgent(Context context) {
    Duty duty = services.leadership().duty();
    identify(context, duty, false);
    switch (duty) {
      case Duty.Serve _ ->
          Standby.origin(context).ifPresent(host -> context.attribute(AgentSocket.ORIGIN, host));
      case Duty.Refuse refusal -> throw unavailable(refusal, true);
      case Duty.PassOn(URI leader) -> {
        if (Boolean.parseBoolean(context.header(AgentMessage.LEADER_ONLY))) {
          throw new Unavailable("this server stands by, and " + leader + " leads");
        }
        // An agent gives up on a refusal, which a standby has no need to pass on.
        context.attribute(
            SocketRelay.ATTRIBUTE,
            services.standby().relay(context, problem -> new Unavailable(problem.detail())));
      }
    }
  }

  void admitToStep(Context context, StepRoutes steps) {
    Duty duty = services.leadership().duty();
    Caller caller = identify(context, duty, true);
    switch (duty) {
      case Duty.Serve _ -> {
        String secret = HttpApi.bearer(context);
        steps.permit(context, caller, () -> isStillGood(secret, caller));
      }
      case Duty.Refuse refusal -> throw unavailable(refusal, true);
      case Duty.PassOn _ ->
          context.attribute(
              SocketRelay.ATTRIBUTE, services.standby().relay(context, ApiFailure::passedOn));
    }
  }

  private boolean isStillGood(String secret, Caller caller) {
    StoredToken held = caller.held();
    if (held != null && held.means() == Means.MACHINE) {
      return services.tokens().exists(held.anchor());
    }
    return (held == null || !held.hasExpired(services.clock().millis()))
        && TaskToken.parse(secret)
            .map(this::task)
            .orElseGet(() -> services.tokens().caller(secret))
            .isPresent();
  }

  private Optional<Caller> task(TaskToken token) {
    return services
        .loop()
        .ask(Commands.submitterOf(token.attempt(), token.node()))
        .map(submitter -> Caller.task(token.attempt(), submitter));
  }

  /**
   * Only the leader can check it. The signature comes first, so that a stranger costs the loop
   * nothing.
   */
  private Caller identifyTask(TaskToken token, Duty duty, boolean leaderChecks) {
    if (!(duty instanceof Duty.Serve)) {
      if (!leaderChecks) {
        throw new ApiFailure(403, "only the leading server takes a task's token for this");
      }
      if (duty instanceof Duty.Refuse refusal) {
        throw unavailable(refusal, false);
      }
      return new Caller("task", "a task", Role.USER, null);
    }
    Connections connections = services.connections();
    if (connections.isGenuine(token).isEmpty()) {
      connections.awaitReturn(token.node());
    }
    if (!connections
        .isGenuine(token)
        .orElseThrow(
            () ->
                new Unavailable(
                    "this task's node has not connected to the server yet; try again"))) {
      throw new ApiFailure(401, "this server does not know the task's token");
    }
    return task(token)
        .orElseThrow(() -> new ApiFailure(401, "this is the token of an attempt that has ended"));
  }

  private void pass(Context context, byte[] body) {
    var _ = SubmitRoute.key(context); // The leader would not see a wrong one as it came.
    try {
      services.standby().pass(context, body);
    } catch (IllegalArgumentException _) {
      throw new ApiFailure(
          400, "the request's address or a header has a character that must be escaped");
    } catch (IOException _) {
      Call.breakOff(context, new Unavailable("the leader's answer broke off; try again"));
    }
  }

  /** A standby need not look a token up afresh if the leader's refusal would be passed back. */
  private Caller identify(Context context, Duty duty, boolean leaderChecks) {
    String secret = HttpApi.bearer(context);
    Optional<TaskToken> ofTask = TaskToken.parse(secret);
    if (ofTask.isPresent()) {
      Caller task = identifyTask(ofTask.get(), duty, leaderChecks);
      context.attribute(AgentSocket.CALLER, task);
      return task;
    }
    Tokens tokens = services.tokens();
    Optional<Caller> known =
        switch (duty) {
          case Duty.Serve _ -> tokens.caller(secret);
          case Duty.PassOn _ ->
              tokens
                  .lastKnown(secret)
                  .filter(_ -> leaderChecks)
                  .or(() -> tokens.lookUp(secret, services.store()));
          case Duty.Refuse _ -> tokens.lastKnown(secret);
        };
    Caller holder = known.orElseThrow(() -> unknownToken(duty, secret));
    if (duty instanceof Duty.Serve || !leaderChecks) {
      Issuer.unexpired(holder, services.clock().millis());
    }
    Caller caller = holder;
    if (holder.token().equals(StoredToken.FEDERATION_ID)) {
      caller = spokenFor(context, holder);
      if (duty instanceof Duty.Serve) {
        learnGroups(context.header(Caller.GROUPS), caller);
      }
    } else if (duty instanceof Duty.Serve
        && holder.held() != null
        && holder.held().means() == Means.MACHINE) {
      learnGroups(holder.token(), holder.user(), () -> requireNonNull(holder.groups()));
    }
    context.attribute(AgentSocket.CALLER, caller);
    return caller;
  }

  /** A router has no rights of its own, only those of the user that it names. */
  private Caller spokenFor(Context context, Caller router) {
    if (!federated) {
      throw new ApiFailure(401, "this server was started without --federation");
    }
    try {
      String user =
          URLDecoder.decode(
              Objects.toString(context.header(Caller.USER), ""), StandardCharsets.UTF_8);
      Role role = Query.choice(Role.class, Objects.toString(context.header(Caller.ROLE), ""));
      return new Caller(router.token(), Names.dotted(user), role, router.user());
    } catch (IllegalArgumentException _) {
      throw new ApiFailure(
          401, "a router must name its user in %s and %s".formatted(Caller.USER, Caller.ROLE));
    }
  }

  private void learnGroups(@Nullable String header, Caller caller) {
    if (header != null) {
      learnGroups(header, caller.user(), () -> groupsIn(header, caller.user()));
    }
  }

  /** Where machines disagree, the one that the user is at has the word. */
  private void learnGroups(String bearer, String user, Supplier<Attestation> borne) {
    if (!bearer.equals(groupsHeard.get(user))) {
      Attestation word = borne.get();
      services
          .loop()
          .ask(
              AccessCommands.attest(
                  word.source() == Attestation.Source.MACHINE
                      ? word.repeatedAt(services.clock().millis())
                      : word));
      groupsHeard.put(user, bearer);
    }
  }

  private static Attestation groupsIn(String header, String user) {
    try {
      Attestation sent =
          Json.MAPPER.readValue(Base64.getUrlDecoder().decode(header), Attestation.class);
      return Attestation.of(user, requireNonNull(sent.source()), sent.groups(), sent.at());
    } catch (RuntimeException _) {
      throw new ApiFailure(400, "the header " + Caller.GROUPS + " cannot be read");
    }
  }

  /** An agent gives up on a 401, so only a server that knows all tokens may say so. */
  private RuntimeException unknownToken(Duty duty, String secret) {
    if (duty instanceof Duty.Refuse refusal) {
      return unavailable(refusal, false);
    }
    Optional<StoredToken> restored =
        duty instanceof Duty.Serve
            ? services.tokens().unconfirmed(secret)
            : services.store().token(Tokens.unconfirmedHash(secret));
    return restored
        .map(
            token ->
                new ApiFailure(
                    token.role() == Role.AGENT ? 503 : 401,
                    "the store was restored, and this token works again once an admin runs 'candor token confirm %s'"
                        .formatted(token.id())))
        .orElseGet(
            () -> new ApiFailure(401, "this server does not know the token; ask an admin for one"));
  }

  private static Unavailable unavailable(Duty.Refuse refusal, boolean inDetail) {
    return new Unavailable((inDetail ? refusal.detail() : refusal.cause()) + "; try again");
  }
}
