package dev.sluice.store;

/** The root of a data source that holds files. */
public sealed interface StoreLocation {
  /** Validates a data source's LOCATION without contacting it. */
  static StoreLocation parse(String location) {
    return LocationParser.parse(location);
  }

  /** The root's key in its {@code ObjectStore}: no slash at either end, and maybe empty. */
  String path();

  /** A folder on the server. The path is counted from the file system's root. */
  record Local(String path) implements StoreLocation {}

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
  }
}
