package io.evenkeel.appmaster.yarn;

import io.evenkeel.appmaster.launch.Acls;
import io.evenkeel.appmaster.page.Pages;
import io.evenkeel.common.launch.ContainerContext;
import io.evenkeel.common.settings.Settings;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.server.security.ApplicationACLsManager;
import org.jspecify.annotations.Nullable;

/** Holds the page to YARN's view ACL, which the proxy itself does not apply. */
final class ViewAclFilter {
  private final ApplicationACLsManager acls;
  private final ApplicationId application;
  private final String owner;

  ViewAclFilter(ContainerContext context) {
    this.acls = new ApplicationACLsManager(context.configuration());
    this.application = context.id().getApplicationAttemptId().getApplicationId();
    this.owner = context.user();
    acls.addApplication(application, Acls.in(context.configuration()));
  }

  Pages guard(Pages pages) {
    return request ->
        !acls.areACLsEnabled() || mayView(request.user())
            ? pages.get(request)
            : new Pages.Forbidden(
                "You may not view this application. Its owner can allow that with "
                    + Settings.VIEW_USERS.key()
                    + ".");
  }

  private boolean mayView(@Nullable String user) {
    return user != null
        && !user.isEmpty()
        && acls.checkAccess(
            UserGroupInformation.createRemoteUser(user),
            ApplicationAccessType.VIEW_APP,
            owner,
            application);
  }
}
