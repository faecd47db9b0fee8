package dev.sluice.catalog;

import java.util.Set;

/** Something a user defined. Objects are immutable, and refer to each other by id. */
public sealed interface CatalogObject
    permits Database,
        Schema,
        MasterKey,
        Credential,
        ServerCredential,
        DataSource,
        FileFormat,
        Relation,
        InlineFunction,
        SecurityPolicy,
        Principal,
        Membership,
        Grant,
        Authorship,
        Statistics,
        Procedure {

  Header header();

  /** The objects, besides its parent, that cannot be dropped while this one exists. */
  default Set<Integer> references() {
    return Set.of();
  }

  default int id() {
    return header().id();
  }

  default String name() {
    return header().name();
  }
}
