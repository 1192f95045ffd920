package io.evenkeel.appmaster.launch;

import io.evenkeel.common.settings.Settings;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;

/** Who may see and who may kill an application, beside its owner and YARN's administrators. */
public final class Acls {
  private Acls() {}

  public static Map<ApplicationAccessType, String> in(Configuration configuration) {
    return Map.of(
        ApplicationAccessType.VIEW_APP,
        acl(Settings.VIEW_USERS.in(configuration), Settings.VIEW_GROUPS.in(configuration)),
        ApplicationAccessType.MODIFY_APP,
        acl(Settings.MODIFY_USERS.in(configuration), Settings.MODIFY_GROUPS.in(configuration)));
  }

  /** Hadoop's form, in which a leading space matters, is too easy to get wrong in a setting. */
  private static String acl(List<String> users, List<String> groups) {
    return users.contains("*") ? "*" : String.join(",", users) + " " + String.join(",", groups);
  }
}
