package dev.sluice.security;

/**
 * What a client presents to log in.
 *
 * @param client where it came from, for counting failures
 * @param secret the user's password, or a bearer token if the user is empty
 */
public record Claim(String client, String user, String secret) {
  boolean isToken() {
    return user.isEmpty() && !secret.isEmpty();
  }

  @Override
  public String toString() {
    return "a login from " + client;
  }
}
