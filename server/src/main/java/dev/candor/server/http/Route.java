package dev.candor.server.http;

import dev.candor.model.api.Role;
import dev.candor.server.access.Caller;
import dev.candor.server.intake.Cost;
import io.javalin.http.HandlerType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * One operation of the API.
 *
 * @param parameters the query parameters that it takes; any other is refused
 */
public record Route(
    HandlerType method,
    String path,
    Access access,
    List<String> parameters,
    Cost cost,
    Consumer<Call> handler) {

  /** Who may call a route. */
  public enum Access {
    EVERYONE,
    READERS,
    USERS,
    ADMINS,
    VOUCHERS;

    boolean allows(Role role) {
      return switch (role) {
        case ADMIN -> this != VOUCHERS;
        case USER -> this != ADMINS && this != VOUCHERS;
        case VIEWER -> this == EVERYONE || this == READERS;
        case AGENT -> this == EVERYONE;
        case VOUCHER -> this == EVERYONE || this == VOUCHERS;
      };
    }
  }

  public static Route get(
      String path, Access access, Consumer<Call> handler, String... parameters) {
    return new Route(HandlerType.GET, path, access, List.of(parameters), Cost.BRIEF, handler);
  }

  public static Route post(
      String path, Access access, Consumer<Call> handler, String... parameters) {
    return new Route(HandlerType.POST, path, access, List.of(parameters), Cost.BRIEF, handler);
  }

  public static Route put(
      String path, Access access, Consumer<Call> handler, String... parameters) {
    return new Route(HandlerType.PUT, path, access, List.of(parameters), Cost.BRIEF, handler);
  }

  public static Route patch(
      String path, Access access, Consumer<Call> handler, String... parameters) {
    return new Route(HandlerType.PATCH, path, access, List.of(parameters), Cost.BRIEF, handler);
  }

  public static Route delete(
      String path, Access access, Consumer<Call> handler, String... parameters) {
    return new Route(HandlerType.DELETE, path, access, List.of(parameters), Cost.BRIEF, handler);
  }

  /** Refuses a caller whose role will not do. */
  void admit(Caller caller) {
    if (!access.allows(caller.role())) {

      throw new ApiFailure(
          403,
          "this needs a token with the role %s, not %s"
              .formatted(String.join(" or ", roles()), caller.role().code()));
    }
  }

  /** Those that may call it. */
  List<String> roles() {
    return Arrays.stream(Role.values()).filter(access::allows).map(Role::code).toList();
  }

  public Route costing(Cost other) {
    return new Route(method, path, access, parameters, other, handler);
  }
}
