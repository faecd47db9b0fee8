package dev.sluice.store;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Builds S3 clients. Every setting that the library would look for in the machine's profiles or at
 * the cloud's metadata address is given outright.
 */
final class S3Clients {
  private static final int KEPT_CLIENTS = 256;

  /** As in s3.eu-west-1.amazonaws.com. Other providers follow the same form. */
  private static final Pattern REGIONAL_HOST =
      Pattern.compile("s3(?:-fips)?[.-](?:dualstack\\.)?([a-z]{2}(?:-[a-z]+)+-\\d+)\\..*");

  private final Endpoints endpoints;
  private final SdkHttpClient http;
  private final Cache<Target, S3Client> clients =
      CacheBuilder.newBuilder().maximumSize(KEPT_CLIENTS).build();

  private record Target(String host, @Nullable StoreCredential credential) {}

  S3Clients(Endpoints endpoints, StoreLimits limits) {
    this.endpoints = endpoints;
    this.http =
        UrlConnectionHttpClient.builder()
            .connectionTimeout(limits.connectTimeout())
            .socketTimeout(limits.silenceTimeout())
            .build();
  }

  BlobService open(String host, @Nullable StoreCredential credential) {
    return new S3Blobs(
        host, clients.asMap().computeIfAbsent(new Target(host, credential), this::build));
  }

  private S3Client build(Target target) {
    Matcher regional = REGIONAL_HOST.matcher(target.host());
    return S3Client.builder()
        .httpClient(http)
        .endpointOverride(URI.create(endpoints.urlOf(target.host())))
        .region(regional.matches() ? Region.of(regional.group(1)) : Region.US_EAST_1)
        .credentialsProvider(
            target.credential() instanceof StoreCredential.S3Key key
                ? StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(key.id(), key.secret()))
                : AnonymousCredentialsProvider.create())
        .defaultsMode(DefaultsMode.STANDARD)
        .dualstackEnabled(false)
        .fipsEnabled(false)
        .forcePathStyle(true)
        .disableS3ExpressSessionAuth(true)
        // Many compatible stores know neither the newer checksums nor chunked signatures.
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
        .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
        .overrideConfiguration(
            settings ->
                settings
                    .defaultProfileFile(ProfileFile.aggregator().build())
                    .retryStrategy(AwsRetryStrategy.doNotRetry()))
        .build();
  }
}
