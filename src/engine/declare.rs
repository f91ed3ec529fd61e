/// Declares the requests of one topic, each with its arguments and the type of its result.
///
/// `Search { query: String } -> Vec<DeviceEntry>;` becomes the variant `Search { query }` of the first enum, and the
/// variant `Search(Vec<DeviceEntry>)` of the second.
macro_rules! requests {
    (
        $Request:ident -> $Response:ident;
        $( $(#[$doc:meta])* $Name:ident { $($argument:ident: $Type:ty),* $(,)? } -> $Result:ty; )*
    ) => {
        #[derive(serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
        #[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
        #[allow(clippy::large_enum_variant, reason = "a request is made once and never stored")]
        pub(crate) enum $Request {
            $( $(#[$doc])* $Name { $($argument: $Type),* } ),*
        }

        #[derive(serde::Serialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        #[allow(clippy::large_enum_variant, reason = "a response is made once and never stored")]
        pub(crate) enum $Response {
            $( $Name($Result) ),*
        }
    };
}
