/**
 * Serves sessions over HTTP. {@code HttpEndpoint} routes to {@code DriverProtocol}, which speaks
 * {@code dev.sluice.wire} with our driver, and to {@code AvaticaProtocol} for stock Avatica
 * clients.
 */
package dev.sluice.protocol;
