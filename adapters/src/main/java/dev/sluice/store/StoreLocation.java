package dev.sluice.store;

/** The root of a data source that holds files. Every spelling of a place gives an equal value. */
public sealed interface StoreLocation {
  /** Validates a data source's LOCATION without contacting it. */
  static StoreLocation parse(String location) {
    return LocationParser.parse(location);
  }

  /** The root's key in its {@code ObjectStore}: no slash at either end, and maybe empty. */
  String path();

  /** Another place in the same store. */
  StoreLocation at(String key);

  /** Whether the other place is this one, or lies under it. */
  default boolean contains(StoreLocation other) {
    return equals(other.at(path()))
        && (path().isEmpty() || (other.path() + "/").startsWith(path() + "/"));
  }

  /** A folder on the server. The path is counted from the file system's root. */
  record Local(String path) implements StoreLocation {
    @Override
    public Local at(String key) {
      return new Local(key);
    }
  }

  /**
   * A place in a storage account.
   *
   * @param host the account's blob host, in lower case
   * @param path begins with the container; if empty, each table's location does
   */
  record Azure(String host, String path) implements StoreLocation {
    public String account() {
      return host.substring(0, host.indexOf('.'));
    }

    @Override
    public Azure at(String key) {
      return new Azure(host, key);
    }
  }

  /**
   * A place in S3, or in a store that speaks its protocol.
   *
   * @param host in lower case, without a bucket, and with a port unless that is 443
   * @param path begins with the bucket; if empty, each table's location does
   */
  record S3(String host, String path) implements StoreLocation {
    @Override
    public S3 at(String key) {
      return new S3(host, key);
    }
  }
}
