package dev.sluice.store;

import com.google.common.base.CharMatcher;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Where the operator sends a host's requests. This is the only way to plain HTTP. */
final class Endpoints {
  private final Map<String, String> byHost = new HashMap<>();

  /** An endpoint given for an account's blob or dfs host serves both. */
  Endpoints(Map<String, URI> endpoints) {
    endpoints.forEach(
        (host, url) ->
            byHost.put(
                host.toLowerCase(Locale.ROOT)
                    .replace(".dfs.core.", ".blob.core.")
                    .replaceFirst(":443$", ""),
                CharMatcher.is('/').trimTrailingFrom(url.toString())));
  }

  /** The URL that was given for the host, without a closing slash. */
  Optional<String> given(String host) {
    return Optional.ofNullable(byHost.get(host));
  }

  String urlOf(String host) {
    return given(host).orElse("https://" + host);
  }
}
