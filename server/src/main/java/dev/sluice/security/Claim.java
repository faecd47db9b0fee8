package dev.sluice.security;

import org.jspecify.annotations.Nullable;

/**
 * What a client presents to log in: a name and a password, or else a bearer token.
 *
 * @param client where it came from, for counting failures
 */
public record Claim(String client, String user, String password, @Nullable String token) {
  @Override
  public String toString() {
    return "a login from " + client;
  }
}
