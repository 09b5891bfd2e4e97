// Operations that run in process start git with this process's environment, which must not bring the user's settings.
process.env.GIT_CONFIG_GLOBAL = '/dev/null';
process.env.GIT_CONFIG_NOSYSTEM = '1';
