package dev.sluice.protocol;

import com.google.common.base.Strings;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.security.Claim;
import dev.sluice.session.Session;
import dev.sluice.session.SessionFactory;
import dev.sluice.sql.function.Builtin;
import dev.sluice.sql.function.Builtins;
import dev.sluice.wire.EscapeFunctions;
import dev.sluice.wire.Failure;
import dev.sluice.wire.Keywords;
import dev.sluice.wire.MetadataQuery;
import java.sql.Connection;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.JsonService;
import org.apache.calcite.avatica.remote.Service;
import org.jspecify.annotations.Nullable;

/**
 * Avatica's requests, as calls on sessions. It never reports a statement or result as "missing":
 * the client would run the statement again, or end its rows with no error.
 */
final class AvaticaService implements Service, AutoCloseable {
  /** The client picks the id, and it is all that later requests show. Stock clients use a UUID. */
  private static final int SHORTEST_ID = 32;

  private final SessionFactory factory;
  private final Executor workers;
  private final InstantSource clock;
  private final Map<String, AvaticaSession> sessions = new ConcurrentHashMap<>();

  /** Avatica's handlers pass on nothing but the decoded request. */
  @SuppressWarnings("ThreadLocalUsage") // One for each gateway, and removed after each request.
  private final ThreadLocal<String> client = new ThreadLocal<>();

  AvaticaService(SessionFactory factory, Executor workers, InstantSource clock) {
    this.factory = factory;
    this.workers = workers;
    this.clock = clock;
  }

  @Override
  public OpenConnectionResponse apply(OpenConnectionRequest request) {
    return reporting(
        () -> {
          String id = request.connectionId;
          if (id == null || id.length() < SHORTEST_ID) {
            throw new SluiceException(
                ErrorCode.BAD_REQUEST, "The connection id must be unguessable. Use a random UUID.");
          }
          Map<String, String> info = Objects.requireNonNullElse(request.info, Map.of());
          Session session = factory.open(claim(info), null);
          if (sessions.putIfAbsent(id, new AvaticaSession(id, session, workers, clock)) != null) {
            session.close();
            throw new SluiceException(ErrorCode.BAD_REQUEST, "The connection id is in use.");
          }
          return new OpenConnectionResponse(null);
        });
  }

  /** Handles a request that came from this client. */
  <T> T forClient(String from, Supplier<T> handling) {
    client.set(from);
    try {
      return handling.get();
    } finally {
      client.remove();
    }
  }

  private Claim claim(Map<String, String> info) {
    String token = info.get("accessToken");
    return token != null
        ? new Claim(client.get(), "", token)
        : new Claim(
            client.get(),
            Strings.nullToEmpty(info.get("user")),
            Strings.nullToEmpty(info.get("password")));
  }

  @Override
  public CloseConnectionResponse apply(CloseConnectionRequest request) {
    Optional.ofNullable(request.connectionId).map(sessions::remove).ifPresent(Failures::logged);
    return new CloseConnectionResponse(null);
  }

  @Override
  public ConnectionSyncResponse apply(ConnectionSyncRequest request) {
    return on(
        request.connectionId,
        session -> new ConnectionSyncResponse(session.sync(request.connProps), null));
  }

  @Override
  public CommitResponse apply(CommitRequest request) {
    return on(
        request.connectionId,
        session -> {
          session.session().commit();
          return emptyResponse("commit", CommitResponse.class);
        });
  }

  @Override
  public RollbackResponse apply(RollbackRequest request) {
    return on(
        request.connectionId,
        session -> {
          session.session().rollback();
          return emptyResponse("rollback", RollbackResponse.class);
        });
  }

  @Override
  public CreateStatementResponse apply(CreateStatementRequest request) {
    return on(
        request.connectionId,
        session ->
            new CreateStatementResponse(request.connectionId, session.newStatement().id(), null));
  }

  @Override
  public CloseStatementResponse apply(CloseStatementRequest request) {
    return on(
        request.connectionId,
        session -> {
          session.closeStatement(request.statementId);
          return new CloseStatementResponse(null);
        });
  }

  @Override
  public PrepareResponse apply(PrepareRequest request) {
    return on(
        request.connectionId,
        session -> new PrepareResponse(session.prepare(request.sql, request.maxRowCount), null));
  }

  @Override
  public ExecuteResponse apply(PrepareAndExecuteRequest request) {
    return on(
        request.connectionId,
        session ->
            executed(
                session
                    .statement(request.statementId)
                    .execute(
                        request.sql, List.of(), request.maxRowCount, request.maxRowsInFirstFrame)));
  }

  /** The handle carries a copy of the SQL, which is ignored in favour of the server's. */
  @Override
  public ExecuteResponse apply(ExecuteRequest request) {
    Meta.StatementHandle handle = request.statementHandle;
    return on(
        handle.connectionId,
        session ->
            executed(
                session
                    .statement(handle.id)
                    .executePrepared(
                        AvaticaValues.parameters(request.parameterValues), request.maxRowCount)));
  }

  @Override
  public ExecuteBatchResponse apply(PrepareAndExecuteBatchRequest request) {
    return on(
        request.connectionId,
        session -> {
          AvaticaStatement statement = session.statement(request.statementId);
          long[] counts =
              request.sqlCommands.stream()
                  .mapToLong(sql -> statement.count(sql, List.of()))
                  .toArray();
          return new ExecuteBatchResponse(
              request.connectionId, request.statementId, counts, false, null);
        });
  }

  @Override
  public ExecuteBatchResponse apply(ExecuteBatchRequest request) {
    return on(
        request.connectionId,
        session -> {
          AvaticaStatement statement = session.statement(request.statementId);
          long[] counts =
              AvaticaValues.batch(request)
                  .mapToLong(parameters -> statement.count(statement.preparedSql(), parameters))
                  .toArray();
          return new ExecuteBatchResponse(
              request.connectionId, request.statementId, counts, false, null);
        });
  }

  @Override
  public FetchResponse apply(FetchRequest request) {
    return on(
        request.connectionId,
        session ->
            new FetchResponse(
                session
                    .statement(request.statementId)
                    .fetch(request.offset, request.fetchMaxRowCount),
                false,
                false,
                null));
  }

  @Override
  public SyncResultsResponse apply(SyncResultsRequest request) {
    throw new Refusal(Failures.of(Failures.resultGone()));
  }

  @Override
  public ResultSetResponse apply(CatalogsRequest request) {
    return list(request.connectionId, MetadataQuery.catalogs());
  }

  @Override
  public ResultSetResponse apply(SchemasRequest request) {
    return list(
        request.connectionId, MetadataQuery.schemas(request.catalog, request.schemaPattern));
  }

  @Override
  public ResultSetResponse apply(TablesRequest request) {
    return list(
        request.connectionId,
        MetadataQuery.tables(
            request.catalog, request.schemaPattern, request.tableNamePattern, request.typeList));
  }

  @Override
  public ResultSetResponse apply(TableTypesRequest request) {
    return list(request.connectionId, MetadataQuery.tableTypes());
  }

  @Override
  public ResultSetResponse apply(TypeInfoRequest request) {
    return list(request.connectionId, MetadataQuery.typeInfo());
  }

  @Override
  public ResultSetResponse apply(ColumnsRequest request) {
    return list(
        request.connectionId,
        MetadataQuery.columns(
            request.catalog,
            request.schemaPattern,
            request.tableNamePattern,
            request.columnNamePattern));
  }

  @Override
  public DatabasePropertyResponse apply(DatabasePropertyRequest request) {
    Set<String> functions = Builtins.all().stream().map(Builtin::name).collect(Collectors.toSet());
    Map<Meta.DatabaseProperty, Object> properties =
        Map.of(
            Meta.DatabaseProperty.GET_S_Q_L_KEYWORDS, Keywords.NOT_STANDARD,
            Meta.DatabaseProperty.GET_NUMERIC_FUNCTIONS,
                EscapeFunctions.NUMERIC.offeredBy(functions),
            Meta.DatabaseProperty.GET_STRING_FUNCTIONS, EscapeFunctions.STRING.offeredBy(functions),
            Meta.DatabaseProperty.GET_SYSTEM_FUNCTIONS, EscapeFunctions.SYSTEM.offeredBy(functions),
            Meta.DatabaseProperty.GET_TIME_DATE_FUNCTIONS,
                EscapeFunctions.TIME_DATE.offeredBy(functions),
            Meta.DatabaseProperty.GET_DEFAULT_TRANSACTION_ISOLATION,
                Connection.TRANSACTION_REPEATABLE_READ);
    return on(request.connectionId, session -> new DatabasePropertyResponse(properties, null));
  }

  /** Replies do not name the host. */
  @Override
  public void setRpcMetadata(RpcMetadataResponse metadata) {}

  void reapIdle() {
    sessions.forEach(
        (id, session) -> {
          if (session.isAbandoned()) {
            sessions.remove(id);
            Failures.logged(session);
          } else {
            session.reapIdleCursors();
          }
        });
  }

  @Override
  public void close() {
    sessions.values().forEach(Failures::logged);
    sessions.clear();
  }

  /** Makes a response whose constructor Avatica does not export. */
  private static <T> T emptyResponse(String name, Class<T> type) {
    return JsonService.MAPPER.convertValue(Map.of("response", name), type);
  }

  private static ExecuteResponse executed(ResultSetResponse result) {
    return new ExecuteResponse(List.of(result), false, null);
  }

  private ResultSetResponse list(String connectionId, MetadataQuery query) {
    return on(connectionId, session -> session.list(query));
  }

  private <T> T on(@Nullable String connectionId, Function<AvaticaSession, T> work) {
    AvaticaSession session = connectionId == null ? null : sessions.get(connectionId);
    if (session == null) {
      throw new Refusal(Failure.UNKNOWN_SESSION);
    }
    Optional<SluiceException> lapse = session.session().lapse();
    if (lapse.isPresent()) {
      sessions.remove(connectionId, session);
      Failures.logged(session);
      throw new Refusal(Failures.of(lapse.get()));
    }
    return reporting(() -> session.activity().during(() -> work.apply(session)));
  }

  private static <T> T reporting(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException | Error e) {
      throw new Refusal(Failures.of(e));
    }
  }

  /** Carries a failure that is fit to show through Avatica's handler. */
  static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Failure failure;

    Refusal(Failure failure) {
      super(failure.message);
      this.failure = failure;
    }

    Failure failure() {
      return failure;
    }
  }
}
