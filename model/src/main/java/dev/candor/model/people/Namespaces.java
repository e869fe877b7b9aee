package dev.candor.model.people;

/** The pods of a namespace have a user of their own, whom no person's name is taken for. */
public final class Namespaces {
  private static final String PREFIX = "namespace/";

  private Namespaces() {}

  public static String user(String namespace) {
    return PREFIX + namespace;
  }

  public static boolean isUser(String user) {
    return user.startsWith(PREFIX);
  }

  /** The namespace that the user stands for, or else the user's own name. */
  public static String shortName(String user) {
    return isUser(user) ? user.substring(PREFIX.length()) : user;
  }
}
