/** JSON calls over HTTP, behind the application's secret. Start at {@link RpcFactory}. */
package io.evenkeel.common.rpc;
