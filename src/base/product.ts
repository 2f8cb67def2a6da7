/** The command's name, our field manager, and the webhook's default namespace. */
export const APP_NAME = 'kube-usher';
