package dev.sluice.store;

import com.azure.core.credential.AzureSasCredential;
import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.HttpPipelinePosition;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.http.policy.HttpPipelineSyncPolicy;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.io.BaseEncoding;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds Azure clients over shared connections. */
final class AzureClients {
  private static final int KEPT_CLIENTS = 256;
  private static final Pattern TOKEN = Pattern.compile("(?:[\\w&=:.~+/,-]|%\\p{XDigit}{2})++");

  private final Endpoints endpoints;
  private final HttpClient http;
  private final Supplier<AzureTokens> tokens;
  private final Cache<Target, BlobContainerClient> clients =
      CacheBuilder.newBuilder().maximumSize(KEPT_CLIENTS).build();

  private record Target(
      StoreLocation.Azure account, String container, @Nullable StoreCredential credential) {}

  AzureClients(Endpoints endpoints, StoreLimits limits) {
    this.endpoints = endpoints;
    this.tokens = Suppliers.memoize(() -> new AzureTokens(endpoints, limits, Instant::now));
    this.http =
        new JdkHttpClientBuilder()
            .connectionTimeout(limits.connectTimeout())
            .responseTimeout(limits.silenceTimeout())
            .readTimeout(limits.silenceTimeout())
            .build();
  }

  BlobService open(StoreLocation.Azure account, @Nullable StoreCredential credential) {
    return new AzureBlobs(
        account.host(),
        container ->
            clients
                .asMap()
                .computeIfAbsent(new Target(account, container, credential), this::build));
  }

  private BlobContainerClient build(Target target) {
    BlobContainerClientBuilder builder =
        new BlobContainerClientBuilder()
            .endpoint("https://" + target.account().host())
            .containerName(target.container())
            .httpClient(http)
            .retryOptions(
                new RequestRetryOptions(
                    RetryPolicyType.FIXED, 1, (Duration) null, null, null, null));
    endpoints.given(target.account().host()).ifPresent(url -> builder.addPolicy(new Reroute(url)));
    // Malformed secrets are caught here, because the client library would quote them.
    if (target.credential() instanceof StoreCredential.AccountKey key) {
      require(
          BaseEncoding.base64().canDecode(key.key()) && !key.key().startsWith("="),
          "an account key, which is Base64. For a SAS token, use IDENTITY = 'SHARED ACCESS SIGNATURE'");
      builder.credential(new StorageSharedKeyCredential(target.account().account(), key.key()));
    } else if (target.credential() instanceof StoreCredential.Signature signature) {
      require(
          TOKEN.matcher(signature.token()).matches() && ("&" + signature.token()).contains("&sig="),
          "a SAS token. Give the part of the URL after the question mark");
      builder.credential(new AzureSasCredential(signature.token()));
    } else if (target.credential() != null) {
      StoreCredential identity = target.credential();
      builder.addPolicy(new Bearer(() -> tokens.get().get(identity)));
    }
    return builder.buildClient();
  }

  private static void require(boolean wellFormed, String expected) {
    if (!wellFormed) {
      throw new SluiceException(
          ErrorCode.SOURCE_DENIED, "The credential's SECRET is not %s.".formatted(expected));
    }
  }

  /**
   * Sends requests to another endpoint, before they are signed. Given such an endpoint directly,
   * the client library guesses from its host name which part of the path is the account.
   */
  private static final class Reroute extends HttpPipelineSyncPolicy {
    private final String base;

    Reroute(String base) {
      this.base = base;
    }

    @Override
    protected void beforeSendingRequest(HttpPipelineCallContext call) {
      call.getHttpRequest().setUrl(base + call.getHttpRequest().getUrl().getFile());
    }

    @Override
    public HttpPipelinePosition getPipelinePosition() {
      return HttpPipelinePosition.PER_CALL;
    }
  }

  /** The library's own policy would take a store's word for which tenant to ask for a token. */
  private static final class Bearer extends HttpPipelineSyncPolicy {
    private final Supplier<String> token;

    Bearer(Supplier<String> token) {
      this.token = token;
    }

    @Override
    protected void beforeSendingRequest(HttpPipelineCallContext call) {
      call.getHttpRequest().setHeader(HttpHeaderName.AUTHORIZATION, "Bearer " + token.get());
    }
  }
}
