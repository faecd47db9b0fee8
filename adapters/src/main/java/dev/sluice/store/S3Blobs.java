package dev.sluice.store;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** One S3 host, with the bucket in each request's path. */
final class S3Blobs implements BlobService {
  private static final int LARGEST_PAGE = 1000;

  private final String host;
  private final S3Client client;

  S3Blobs(String host, S3Client client) {
    this.host = host;
    this.client = client;
  }

  @Override
  public String url() {
    return "s3://" + host + "/";
  }

  @Override
  public String containerWord() {
    return "bucket";
  }

  @Override
  public Blob head(Address blob) {
    HeadObjectResponse found =
        call(() -> client.headObject(head -> head.bucket(blob.container()).key(blob.name())));
    if (found.eTag() == null) {
      throw new StoreFault(found.sdkHttpResponse().statusCode(), "without an ETag", null);
    }
    return new Blob(
        blob.name(),
        found.contentLength(),
        found.eTag(),
        found.lastModified(),
        false,
        found.metadata().get(UPLOAD_TAG));
  }

  @Override
  public Page list(Address prefix, boolean recursive, int most, @Nullable String from) {
    ListObjectsV2Response page =
        call(
            () ->
                client.listObjectsV2(
                    list ->
                        list.bucket(prefix.container())
                            .prefix(prefix.name())
                            .delimiter(recursive ? null : "/")
                            .maxKeys(Math.min(most, LARGEST_PAGE))
                            .continuationToken(from)));
    if (Boolean.TRUE.equals(page.isTruncated()) && page.nextContinuationToken() == null) {
      throw new SluiceException(
          ErrorCode.SOURCE_UNAVAILABLE,
          "%s cut a listing short without saying how to go on. It must support ListObjectsV2."
              .formatted(url()));
    }
    return new Page(
        page.contents().stream()
            .map(
                object ->
                    new Blob(
                        object.key(),
                        object.size(),
                        object.eTag(),
                        object.lastModified(),
                        false,
                        null))
            .toList(),
        page.commonPrefixes().stream().map(CommonPrefix::prefix).toList(),
        page.nextContinuationToken());
  }

  @Override
  public void read(Address blob, String etag, long offset, ByteBuffer target) {
    String range = offset + "-" + (offset + target.remaining() - 1);
    try (ResponseInputStream<GetObjectResponse> body =
        call(
            () ->
                client.getObject(
                    get ->
                        get.bucket(blob.container())
                            .key(blob.name())
                            .ifMatch(etag)
                            .range("bytes=" + range)))) {
      // A compatible store may ignore either header.
      GetObjectResponse reply = body.response();
      if (reply.eTag() == null || !etag.replace("\"", "").equals(reply.eTag().replace("\"", ""))) {
        body.abort();
        throw new StoreFault(StoreFault.PRECONDITION_FAILED, null, null);
      }
      if (offset > 0 && !String.valueOf(reply.contentRange()).startsWith("bytes " + range + "/")) {
        body.abort();
        throw new StoreFault(reply.sdkHttpResponse().statusCode(), "with another range", null);
      }
      ReadableByteChannel bytes = Channels.newChannel(body);
      int count = 0;
      while (count >= 0 && target.hasRemaining()) {
        count = bytes.read(target);
      }
    } catch (IOException | SdkException e) {
      throw StoreFault.noAnswer(e);
    }
  }

  @Override
  public Upload upload(Address blob, String tag) {
    String id =
        call(() ->
                client.createMultipartUpload(
                    create ->
                        create
                            .bucket(blob.container())
                            .key(blob.name())
                            .metadata(Map.of(UPLOAD_TAG, tag))))
            .uploadId();
    return new Multipart(blob.container(), blob.name(), id);
  }

  @Override
  public void delete(Address blob) {
    call(() -> client.deleteObject(delete -> delete.bucket(blob.container()).key(blob.name())));
  }

  private <T> T call(Supplier<T> request) {
    try {
      return request.get();
    } catch (AwsServiceException e) {
      SdkHttpResponse reply = e.awsErrorDetails().sdkHttpResponse();
      Optional<String> region = reply.firstMatchingHeader("x-amz-bucket-region");
      if (region.isPresent()
          && (e.statusCode() / 100 == 3 || e.statusCode() == 400)
          && host.contains(".amazonaws.com")
          && !host.contains(region.get())) {
        throw new SluiceException(
            ErrorCode.SOURCE_NOT_FOUND,
            "The bucket is not at %s but in region %s. Write s3://s3.%2$s.amazonaws.com/<bucket>."
                .formatted(host, region.get()));
      }
      throw new StoreFault(
          e.statusCode(),
          e.awsErrorDetails().errorCode(),
          reply.firstMatchingHeader("Retry-After").orElse(null));
    } catch (RuntimeException e) {
      throw StoreFault.noAnswer(e);
    }
  }

  /** S3 counts parts from 1. */
  private final class Multipart implements Upload {
    private final String bucket;
    private final String key;
    private final String id;

    Multipart(String bucket, String key, String id) {
      this.bucket = bucket;
      this.key = key;
      this.id = id;
    }

    @Override
    public String send(int number, byte[] block) {
      return call(() ->
              client.uploadPart(
                  part -> part.bucket(bucket).key(key).uploadId(id).partNumber(number + 1),
                  RequestBody.fromBytes(block)))
          .eTag();
    }

    @Override
    public void commit(List<String> receipts) {
      List<CompletedPart> parts =
          IntStream.range(0, receipts.size())
              .mapToObj(
                  i -> CompletedPart.builder().partNumber(i + 1).eTag(receipts.get(i)).build())
              .toList();
      call(
          () ->
              client.completeMultipartUpload(
                  complete ->
                      complete
                          .bucket(bucket)
                          .key(key)
                          .uploadId(id)
                          .ifNoneMatch("*")
                          .multipartUpload(upload -> upload.parts(parts))));
    }

    @Override
    public void abort() {
      call(() -> client.abortMultipartUpload(abort -> abort.bucket(bucket).key(key).uploadId(id)));
    }
  }
}
