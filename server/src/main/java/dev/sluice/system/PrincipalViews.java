package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.system.DeclaredView.text;
import static dev.sluice.type.DataType.BIT;
import static dev.sluice.type.DataType.DATETIME;
import static dev.sluice.type.DataType.INT;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.DatabasePrincipal;
import dev.sluice.catalog.FixedRole;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.Login;
import dev.sluice.catalog.Membership;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.Standing;
import dev.sluice.catalog.User;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views that list logins, users, roles and their members. No hash is shown. */
final class PrincipalViews {
  /** The constants' names are the values of {@code type_desc}. */
  private enum Type {
    SQL_LOGIN("S"),
    EXTERNAL_LOGIN("E"),
    SERVER_ROLE("R"),
    SQL_USER("S"),
    EXTERNAL_USER("E"),
    EXTERNAL_GROUP("X"),
    DATABASE_ROLE("R");

    final String code;

    Type(String code) {
      this.code = code;
    }
  }

  /** One row. What is built in has the dates of its database. */
  private record Entry(Header header, Type type, @Nullable Login login, @Nullable String schema) {
    boolean isFixedRole() {
      return FixedRole.withId(header.id()).filter(role -> role != FixedRole.PUBLIC).isPresent();
    }

    Login.@Nullable External external() {
      return login != null && login.proof() instanceof Login.External external ? external : null;
    }

    String authentication() {
      if (login == null) {
        return header.id() == Standing.DBO_ID ? "INSTANCE" : "NONE";
      }
      return external() != null ? "EXTERNAL" : login.homeId() != null ? "DATABASE" : "INSTANCE";
    }
  }

  private record Member(int roleId, int memberId) {}

  private PrincipalViews() {}

  static List<SystemView> all() {
    return List.of(
        principals("server_principals", PrincipalViews::onServer)
            .column("is_disabled", BIT, entry -> entry.login() != null && entry.login().disabled())
            .nullable(
                "default_database_name",
                NAME,
                entry -> entry.login() == null ? null : entry.login().defaultDatabase()),
        principals("database_principals", PrincipalViews::inDatabase)
            .nullable("default_schema_name", NAME, Entry::schema)
            .column("authentication_type_desc", text(60), Entry::authentication)
            .nullable(
                "login_name", NAME, entry -> entry.login() == null ? null : entry.login().name()),
        members("server_role_members", PrincipalViews::onServer),
        members("database_role_members", PrincipalViews::inDatabase));
  }

  private static DeclaredView<Entry> principals(
      String name, Function<SystemState, Stream<Entry>> entries) {
    return sys(name, entries)
        .column("name", NAME, entry -> entry.header().name())
        .column("principal_id", INT, entry -> entry.header().id())
        .column("type", text(1), entry -> entry.type().code)
        .column("type_desc", text(60), Entry::type)
        .column("create_date", DATETIME, entry -> entry.header().created())
        .column("modify_date", DATETIME, entry -> entry.header().modified())
        .column("is_fixed_role", BIT, Entry::isFixedRole)
        .nullable(
            "external_object_id",
            text(4000),
            entry -> entry.external() == null ? null : entry.external().objectId());
  }

  private static SystemView members(String name, Function<SystemState, Stream<Entry>> entries) {
    return sys(name, state -> entries.apply(state).flatMap(entry -> rolesOf(entry, state)))
        .column("role_principal_id", INT, Member::roleId)
        .column("member_principal_id", INT, Member::memberId);
  }

  private static Stream<Member> rolesOf(Entry entry, SystemState state) {
    int id = entry.header().id();
    if (id == Standing.DBO_ID) {
      return Stream.of(new Member(FixedRole.DB_OWNER.id(), id));
    }
    if (entry.login() != null && entry.login().isAdmin()) {
      return Stream.of(new Member(FixedRole.SYSADMIN.id(), id));
    }
    return state.catalog().dependents(Membership.class, id).stream()
        .filter(membership -> membership.memberId() == id)
        .map(membership -> new Member(membership.roleId(), id));
  }

  private static Stream<Entry> onServer(SystemState state) {
    Header oldest = state.catalog().all(Database.class).get(0).header();
    return Stream.concat(
        Stream.of(FixedRole.SYSADMIN, FixedRole.PUBLIC)
            .map(role -> fixed(role, Type.SERVER_ROLE, oldest)),
        state.catalog().all(Login.class).stream()
            .map(
                login ->
                    new Entry(
                        login.header(),
                        typeOf(login, Type.SQL_LOGIN, Type.EXTERNAL_LOGIN),
                        login,
                        null)));
  }

  private static Stream<Entry> inDatabase(SystemState state) {
    return Stream.concat(
        state.database().map(Database::header).flatMap(PrincipalViews::builtInto),
        state.inDatabase(DatabasePrincipal.class).map(each -> entry(each, state)));
  }

  private static Stream<Entry> builtInto(Header database) {
    Header dbo = builtIn(Standing.DBO_ID, Standing.DBO, database);
    return Stream.concat(
        Stream.of(new Entry(dbo, Type.SQL_USER, null, Schema.DEFAULT)),
        FixedRole.ofDatabase().map(role -> fixed(role, Type.DATABASE_ROLE, database)));
  }

  private static Entry entry(DatabasePrincipal principal, SystemState state) {
    if (!(principal instanceof User user)) {
      return new Entry(principal.header(), Type.DATABASE_ROLE, null, null);
    }
    Login login = state.sight().loginOf(user).orElse(null);
    return new Entry(
        user.header(),
        typeOf(login, Type.SQL_USER, Type.EXTERNAL_USER),
        login,
        user.defaultSchema());
  }

  private static Type typeOf(@Nullable Login login, Type own, Type external) {
    if (login != null && login.proof() instanceof Login.External proof) {
      return proof.group() ? Type.EXTERNAL_GROUP : external;
    }
    return own;
  }

  private static Entry fixed(FixedRole role, Type type, Header database) {
    return new Entry(builtIn(role.id(), role.sql(), database), type, null, null);
  }

  private static Header builtIn(int id, String name, Header database) {
    return new Header(id, database.id(), name, database.created(), database.created());
  }
}
